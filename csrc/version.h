#pragma once

// The one place that states the release; setup.py reads it.
#define THENAR_VERSION "0.1.0"
