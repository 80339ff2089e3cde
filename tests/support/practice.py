"""The demo's task, in the practice app."""


def controls(page):
    return [
        page.get_by_role("link", name="Customers"),
        page.get_by_role("link", name="Add customer"),
        page.get_by_label("Company"),
        page.get_by_label("Plan"),
        page.get_by_label("Send a welcome message"),
        page.get_by_role("button", name="Save customer"),
    ]


def add_customer(person, page, company, reach=lambda control: control):
    """`reach` is called with each control before it is used."""
    customers, add, name, plan, welcome, save = controls(page)
    person.click(reach(customers))
    person.click(reach(add))
    person.type(reach(name), company)
    person.choose(reach(plan), "Team")
    person.click(reach(welcome))
    person.click(reach(save))
    page.get_by_text(f"Customer “{company}” was added.").wait_for()
