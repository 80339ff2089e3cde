import uuid

import django.db.models.deletion
import django.db.models.functions.text
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("procedures", "0008_results_and_labels"),
        ("teams", "0007_brand"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Collection",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("title", models.CharField(max_length=200)),
            ],
            options={
                "ordering": ["title", "created_at"],
            },
        ),
        migrations.CreateModel(
            name="CollectionItem",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("position", models.PositiveIntegerField()),
                ("text", models.TextField(blank=True)),
                (
                    "rich_text",
                    models.JSONField(help_text="The text as a document, if it has formatting.", null=True),
                ),
            ],
            options={
                "ordering": ["position"],
            },
        ),
        migrations.CreateModel(
            name="Enrolment",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("due_on", models.DateField(blank=True, null=True)),
            ],
            options={
                "ordering": [models.OrderBy(models.F("due_on"), nulls_last=True), "created_at"],
            },
        ),
        migrations.CreateModel(
            name="Video",
            fields=[
                (
                    "id",
                    models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("format", models.CharField(max_length=3)),
                ("fingerprint", models.CharField(help_text="Of all that it shows.", max_length=32)),
                ("progress", models.PositiveSmallIntegerField(default=0, help_text="In percent.")),
                ("problem", models.TextField(blank=True)),
                ("file", models.FileField(blank=True, max_length=200, upload_to="")),
                ("captions", models.TextField(blank=True, help_text="As WebVTT.")),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="folder",
            name="one_folder_a_name",
        ),
        migrations.AddField(
            model_name="folder",
            name="parent",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="children",
                to="procedures.folder",
            ),
        ),
        migrations.AddField(
            model_name="guideimport",
            name="answers",
            field=models.JSONField(default=dict, help_text="The chosen way, by the question's id."),
        ),
        migrations.AddField(
            model_name="guideimport",
            name="needs_confirming",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="guideimport",
            name="questions",
            field=models.JSONField(default=list, help_text="For each file that can be read in several ways."),
        ),
        migrations.AddField(
            model_name="step",
            name="alt_text",
            field=models.TextField(
                blank=True, help_text="What its picture shows, for those who cannot see it."
            ),
        ),
        migrations.AddField(
            model_name="step",
            name="rich_instruction",
            field=models.JSONField(
                blank=True,
                editable=False,
                help_text="The instruction as a document, if it has formatting.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="version",
            name="rich_description",
            field=models.JSONField(
                blank=True,
                editable=False,
                help_text="The description as a document, if it has formatting.",
                null=True,
            ),
        ),
        migrations.AlterField(
            model_name="guideimport",
            name="status",
            field=models.CharField(
                choices=[
                    ("reading", "Reading"),
                    ("preview", "Its procedures are hidden until someone confirms them"),
                    ("stored", "Its procedures have appeared, and are being announced"),
                    ("done", "Done"),
                    ("failed", "Failed"),
                ],
                default="reading",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="publiclink",
            name="procedure",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="public_links",
                to="procedures.procedure",
            ),
        ),
        migrations.AddConstraint(
            model_name="folder",
            constraint=models.UniqueConstraint(
                models.F("team"),
                django.db.models.functions.text.Lower("name"),
                condition=models.Q(("parent", None)),
                name="one_top_folder_a_name",
            ),
        ),
        migrations.AddConstraint(
            model_name="folder",
            constraint=models.UniqueConstraint(
                models.F("parent"),
                django.db.models.functions.text.Lower("name"),
                name="one_inner_folder_a_name",
            ),
        ),
        migrations.AddField(
            model_name="collection",
            name="team",
            field=models.ForeignKey(
                editable=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="teams.team"
            ),
        ),
        migrations.AddField(
            model_name="publiclink",
            name="collection",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="public_links",
                to="procedures.collection",
            ),
        ),
        migrations.AddField(
            model_name="collectionitem",
            name="collection",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="items", to="procedures.collection"
            ),
        ),
        migrations.AddField(
            model_name="collectionitem",
            name="procedure",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="procedures.procedure",
            ),
        ),
        migrations.AddField(
            model_name="collectionitem",
            name="team",
            field=models.ForeignKey(
                editable=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="teams.team"
            ),
        ),
        migrations.AddField(
            model_name="enrolment",
            name="assigned_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="enrolment",
            name="collection",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="enrolments",
                to="procedures.collection",
            ),
        ),
        migrations.AddField(
            model_name="enrolment",
            name="completed",
            field=models.ManyToManyField(related_name="+", to="procedures.procedure"),
        ),
        migrations.AddField(
            model_name="enrolment",
            name="member",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="teams.membership"
            ),
        ),
        migrations.AddField(
            model_name="enrolment",
            name="team",
            field=models.ForeignKey(
                editable=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="teams.team"
            ),
        ),
        migrations.AddField(
            model_name="video",
            name="collection",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="procedures.collection",
            ),
        ),
        migrations.AddField(
            model_name="video",
            name="team",
            field=models.ForeignKey(
                editable=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="teams.team"
            ),
        ),
        migrations.AddField(
            model_name="video",
            name="version",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="procedures.version",
            ),
        ),
        migrations.AddConstraint(
            model_name="collectionitem",
            constraint=models.UniqueConstraint(fields=("collection", "procedure"), name="one_item_a_guide"),
        ),
        migrations.AddConstraint(
            model_name="enrolment",
            constraint=models.UniqueConstraint(
                fields=("collection", "member"), name="one_enrolment_a_member"
            ),
        ),
        migrations.AddConstraint(
            model_name="video",
            constraint=models.UniqueConstraint(
                fields=("team", "fingerprint"), name="one_video_a_fingerprint"
            ),
        ),
    ]
