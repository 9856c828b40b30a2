from django.apps import AppConfig


class DatasetsConfig(AppConfig):
    name = "playground.datasets"

    def ready(self) -> None:
        from playground.datasets.cell_files import files_in_readable_datasets
        from playground.files.signals import shared_files_wanted

        shared_files_wanted.connect(files_in_readable_datasets)
