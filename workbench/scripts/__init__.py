"""Scripts and labs: parsing, planning, running and writing them up."""
