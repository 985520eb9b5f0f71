"""The data: templates, poses, positions, parameters and calibrations."""
