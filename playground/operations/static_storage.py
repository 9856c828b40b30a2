from servestatic.storage import CompressedManifestStaticFilesStorage


class HashedStorage(CompressedManifestStaticFilesStorage):
    """Also rewrites the imports of ES modules, so that each module can be cached for good."""

    support_js_module_import_aggregation = True
    # One pass is needed for each level of imports.
    max_post_process_passes = 20
