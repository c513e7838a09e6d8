from workbench_storage.formats.inputs import Format

FORMATS: tuple[Format, ...] = ()
