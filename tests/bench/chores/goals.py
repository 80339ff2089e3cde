"""Each task in words, as someone might ask for it who has not looked at the app. They are model-written."""

GOALS = {
    "add_user": "Create an account for hana.mori",
    "deactivate_user": "Stop dana.levi from signing in, but keep the account",
    "change_email": "Bruno Silva's new e-mail address is bruno@shop.example",
    "join_group": "Put gita.rao in Sales",
    "reset_password": "Give chen.wei a new password",
    "delete_user": "Remove the user jonas.berger",
    "add_redirect": "Redirect /shop to https://store.example.com/",
    "publish_page": "Put up a new page called Opening hours",
    "unpublish_page": "Take the page Spring sale 2024 offline",
    "make_moderator": "Make Chen Wei a moderator",
    "rename_document": "Rename the document Price list EU to Prices in Europe",
    "delete_file": "Delete export-2025.csv",
    "rename_notebook": "Rename sales.ipynb to revenue.ipynb",
    "change_address": "Have the rates request use https://api.example.com/rates",
    "disable_flow": "Turn off the third flow",
    "add_flow": "Add a flow called Refunds",
}
