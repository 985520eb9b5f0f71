"""What every layer needs: errors, atomic files and workers."""
