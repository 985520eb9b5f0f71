"""What `0.2.0/gallery.db` holds. Thenar 0.2.0 wrote it, by running this file."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from random_minutiae import pair, scatter

from thenar import Gallery, Pose

FILE = Path(__file__).parent / "0.2.0" / "gallery.db"
IDENTITIES = ["case-1000", "Smith", "Smith ", "Jos\u00e9", "Jose\u0301", "Zoe\u0308 ", "posed", "erased"]
PRINTS = {
    identity: pair(seed, 80, Pose("left", 0.1, (-200, -200)) if identity == "posed" else None)
    for seed, identity in enumerate(IDENTITIES)
}


def write_scan(path):
    """Minutiae in a file that states no resolution."""
    path.write_bytes(b"x,y,degrees\n" + b"".join(b"%d,%d,%d\n" % (x, y, d * 57.3) for x, y, d in scatter(50, 80)))


def copy_to(folder):
    return Path(shutil.copyfile(FILE, folder / "old.db"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        gallery = Gallery(Path(name) / "old.db")
        gallery.enroll_many((identity, first, f"{k}.png") for k, (identity, (first, _)) in enumerate(PRINTS.items()))
        gallery.remove("erased")
        write_scan(scan := Path(name) / "scan.csv")
        subprocess.run([sys.executable, "-m", "thenar", "enroll", gallery.path, scan, "--ppi", "1000"], check=True)
        shutil.copyfile(gallery.path, FILE)
