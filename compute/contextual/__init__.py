"""Words in context: finding them in corpora, encoding them and comparing their clouds."""
