from django.contrib.auth.models import User

for name in ("ada", "bruno", "chloe", "dmitri", "elif", "farid"):
    User.objects.create_user(name)
