from django.apps import AppConfig


class PromptsConfig(AppConfig):
    name = "playground.prompts"

    def ready(self) -> None:
        from playground.conversations.signals import branch_grew
        from playground.files.signals import shared_files_wanted
        from playground.prompts.access import files_in_readable_versions
        from playground.prompts.links import link_first_run

        branch_grew.connect(link_first_run)
        shared_files_wanted.connect(files_in_readable_versions)
