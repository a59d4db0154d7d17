"""From a YAML file to the validated cells of a study."""
