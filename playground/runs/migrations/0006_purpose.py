from django.db import migrations, models


def mark_guests(apps, schema_editor):
    apps.get_model("runs", "Run").objects.filter(is_for_guest=True).update(purpose="guest")


def flag_guests(apps, schema_editor):
    apps.get_model("runs", "Run").objects.exclude(purpose="").update(is_for_guest=True)


class Migration(migrations.Migration):
    dependencies = [("runs", "0005_byline")]

    operations = [
        migrations.AddField(
            model_name="run",
            name="purpose",
            field=models.CharField(
                blank=True,
                choices=[("guest", "Guest"), ("evaluation", "Evaluation"), ("api", "Api")],
                default="",
                max_length=16,
            ),
        ),
        migrations.RunPython(mark_guests, flag_guests),
        migrations.RemoveField(model_name="run", name="is_for_guest"),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(fields=["user", "turn"], condition=models.Q(purpose="", origin=""), name="own_runs"),
        ),
    ]
