"""Co-register INPUT to REFERENCE with AROSICS's global method, and write OUTPUT."""

import sys

from arosics import COREG


def main(source: str, output: str, reference: str) -> None:
    options = ["TILED=YES", "COMPRESS=ZSTD", "ZSTD_LEVEL=1"]
    job = COREG(
        reference,
        source,
        path_out=output,
        fmt_out="GTiff",
        out_crea_options=options,
        max_shift=30,
        align_grids=True,
        q=True,
    )
    job.calculate_spatial_shifts()
    job.correct_shifts()
    print(f"Shift of ({-job.x_shift_px:.2f}, {-job.y_shift_px:.2f})", file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])
