"""Writes FSB's table, pi.bin, to standard output.

Bit t, most significant first, is the parity of digit t of pi after the decimal point.
"""

import sys
from decimal import MAX_EMAX, MAX_PREC, Context, Decimal, localcontext

DIGITS = 8 * 272_384
GUARD_DIGITS = 20
DIGITS_PER_TERM = 14


def split(first: int, end: int) -> tuple[Decimal, Decimal, Decimal]:
    """Chudnovsky's series from term `first` to before `end`, by binary splitting."""
    if end == first + 1:
        p = -(6 * first - 5) * (2 * first - 1) * (6 * first - 1)
        q = 10939058860032000 * first**3
        return Decimal(p), Decimal(q), Decimal(p * (13591409 + 545140134 * first))
    middle = (first + end) // 2
    (p1, q1, t1), (p2, q2, t2) = split(first, middle), split(middle, end)
    return p1 * p2, q1 * q2, t1 * q2 + p1 * t2


def inverse_root(number: int, digits: int) -> Decimal:
    """By Newton's method, which is far faster at this size than `Decimal.sqrt`."""
    with localcontext(prec=digits + 2):
        if digits < 50:
            return 1 / Decimal(number).sqrt()
        rough = inverse_root(number, digits // 2 + 2)
        return rough + rough * (1 - number * rough * rough) / 2


def main() -> None:
    precision = DIGITS + GUARD_DIGITS
    with localcontext(Context(prec=MAX_PREC, Emax=MAX_EMAX)):
        _, q, t = split(1, precision // DIGITS_PER_TERM + 2)
        with localcontext(prec=precision):
            pi = 426880 * 10005 * inverse_root(10005, precision) * q / (13591409 * q + t)
    parities = str(pi)[2 : 2 + DIGITS].translate(str.maketrans("0123456789", "01" * 5))
    sys.stdout.buffer.write(int(parities, 2).to_bytes(DIGITS // 8))


if __name__ == "__main__":
    main()
