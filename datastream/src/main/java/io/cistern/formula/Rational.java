package io.cistern.formula;

import com.google.common.math.LongMath;
import io.cistern.internal.number.Decimals;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An exact fraction in lowest terms. It is held in two longs while it fits, which is nearly always.
 * Immutable. Operations throw {@link ArithmeticException} for a division by zero and for a result
 * of more than {@link #MAX_BITS} bits.
 *
 * <p>With Commons Numbers' {@code BigFraction} in its place, {@code datapoints} of a million points
 * through a formula with {@code round} took a quarter more processor time. A bill took 2% more.
 */
public final class Rational implements Comparable<Rational> {
  /** The most bits in a numerator or a denominator: about 2,400 digits. */
  public static final int MAX_BITS = 8192;

  public static final Rational ZERO = of(0);
  public static final Rational ONE = of(1);

  private static final int SMALL_BITS = 62;
  private static final int DOUBLE_BITS = 53;

  private record Big(BigInteger numerator, BigInteger denominator) {}

  private final long numerator;
  private final long denominator;

  /** Present exactly when a term needs more than {@link #SMALL_BITS} bits. */
  private final @Nullable Big big;

  private Rational(long numerator, long denominator, @Nullable Big big) {
    this.numerator = numerator;
    this.denominator = denominator;
    this.big = big;
  }

  public static Rational of(long value) {
    return of(value, 1);
  }

  public static Rational of(long numerator, long denominator) {
    if (denominator <= 0 || bits(numerator) > SMALL_BITS || bits(denominator) > SMALL_BITS) {
      return of(BigInteger.valueOf(numerator), BigInteger.valueOf(denominator));
    }
    long common = gcd(numerator, denominator);
    return new Rational(numerator / common, denominator / common, null);
  }

  public static Rational of(BigDecimal value) {
    int scale = value.scale();
    if (scale >= 0 && scale <= 18 && value.precision() <= 18) {
      return of(value.unscaledValue().longValue(), LongMath.pow(10, scale));
    }
    if (Math.abs((long) scale) > MAX_BITS) {
      throw tooLarge();
    }
    BigInteger power = BigInteger.TEN.pow(Math.abs(scale));
    return scale < 0
        ? of(value.unscaledValue().multiply(power), BigInteger.ONE)
        : of(value.unscaledValue(), power);
  }

  public static Rational of(BigInteger numerator, BigInteger denominator) {
    if (denominator.signum() == 0) {
      throw new ArithmeticException("division by zero");
    }
    BigInteger gcd = numerator.gcd(denominator);
    BigInteger common = denominator.signum() < 0 ? gcd.negate() : gcd;
    BigInteger top = numerator.divide(common);
    BigInteger bottom = denominator.divide(common);
    int bits = Math.max(top.abs().bitLength(), bottom.bitLength());
    if (bits > MAX_BITS) {
      throw tooLarge();
    }
    return bits > SMALL_BITS
        ? new Rational(0, 0, new Big(top, bottom))
        : new Rational(top.longValue(), bottom.longValue(), null);
  }

  /** Returns the shortest decimal of a double, so that 0.1 is one tenth. */
  public static Rational shortest(double value) {
    if (!Double.isFinite(value)) {
      throw new ArithmeticException("the result is not a finite number");
    }
    return of(Decimals.shortest(value));
  }

  /** Reads a decimal number such as {@code -1.5} or {@code 4e5}, if that is all the text holds. */
  public static Optional<Rational> parse(String text) {
    try {
      return text.length() > MAX_BITS
          ? Optional.empty()
          : Optional.of(of(new BigDecimal(text.strip())));
    } catch (NumberFormatException | ArithmeticException e) {
      return Optional.empty();
    }
  }

  public BigInteger numerator() {
    return big == null ? BigInteger.valueOf(numerator) : big.numerator;
  }

  public BigInteger denominator() {
    return big == null ? BigInteger.valueOf(denominator) : big.denominator;
  }

  public int signum() {
    return big == null ? Long.signum(numerator) : big.numerator.signum();
  }

  public boolean isWhole() {
    return big == null ? denominator == 1 : big.denominator.equals(BigInteger.ONE);
  }

  public Rational negate() {
    return big == null
        ? new Rational(-numerator, denominator, null)
        : new Rational(0, 0, new Big(big.numerator.negate(), big.denominator));
  }

  public Rational add(Rational other) {
    if (signum() == 0 || other.signum() == 0) {
      return signum() == 0 ? other : this;
    }
    if (big == null && other.big == null) {
      long common = gcd(denominator, other.denominator);
      long mine = denominator / common;
      long theirs = other.denominator / common;
      if (fits(numerator, theirs) && fits(other.numerator, mine) && fits(denominator, theirs)) {
        long sum = numerator * theirs + other.numerator * mine;
        if (bits(sum) <= SMALL_BITS) {
          long shared = gcd(sum, common);
          return new Rational(sum / shared, denominator / shared * theirs, null);
        }
      }
    }
    return of(
        numerator().multiply(other.denominator()).add(other.numerator().multiply(denominator())),
        denominator().multiply(other.denominator()));
  }

  public Rational subtract(Rational other) {
    return add(other.negate());
  }

  public Rational multiply(Rational other) {
    if (big == null && other.big == null) {
      long first = gcd(numerator, other.denominator);
      long second = gcd(other.numerator, denominator);
      long top = numerator / first;
      long otherTop = other.numerator / second;
      long bottom = denominator / second;
      long otherBottom = other.denominator / first;
      if (fits(top, otherTop) && fits(bottom, otherBottom)) {
        return new Rational(top * otherTop, bottom * otherBottom, null);
      }
    }
    return of(numerator().multiply(other.numerator()), denominator().multiply(other.denominator()));
  }

  public Rational divide(Rational other) {
    return multiply(
        other.big == null && other.numerator != 0
            ? new Rational(other.signum() * other.denominator, Math.abs(other.numerator), null)
            : of(/* numerator= */ other.denominator(), /* denominator= */ other.numerator()));
  }

  /** Raises to a whole power. */
  public Rational pow(int exponent) {
    long times = Math.abs((long) exponent);
    long bits = Math.max(numerator().abs().bitLength(), denominator().bitLength()) - 1L;
    if (bits * times > MAX_BITS || times > Integer.MAX_VALUE) {
      throw tooLarge();
    }
    BigInteger top = numerator().pow((int) times);
    BigInteger bottom = denominator().pow((int) times);
    return exponent < 0 ? of(bottom, top) : of(top, bottom);
  }

  public Rational min(Rational other) {
    return compareTo(other) <= 0 ? this : other;
  }

  public Rational max(Rational other) {
    return compareTo(other) >= 0 ? this : other;
  }

  /** Rounds once, from the exact value, to a number of decimal places. */
  public BigDecimal round(int scale, RoundingMode mode) {
    return decimalNumerator().divide(decimalDenominator(), scale, mode);
  }

  /** Rounds to a whole number. */
  public Rational whole(RoundingMode mode) {
    return big == null ? of(LongMath.divide(numerator, denominator, mode)) : of(round(0, mode));
  }

  /** Returns the value as a decimal: exactly, unless that takes more than 34 digits. */
  public BigDecimal toDecimal() {
    return decimalNumerator().divide(decimalDenominator(), MathContext.DECIMAL128);
  }

  /** Returns the nearest double. */
  public double doubleValue() {
    if (big == null && bits(numerator) <= DOUBLE_BITS && bits(denominator) <= DOUBLE_BITS) {
      return (double) numerator / (double) denominator;
    }
    // A quotient of 64 bits or more, with its last bit set if it is inexact, rounds as the whole.
    BigInteger top = numerator().abs();
    int shift = Long.SIZE + denominator().bitLength() - top.bitLength();
    BigInteger[] parts =
        top.shiftLeft(Math.max(shift, 0))
            .divideAndRemainder(denominator().shiftLeft(Math.max(-shift, 0)));
    BigInteger quotient = parts[1].signum() == 0 ? parts[0] : parts[0].setBit(0);
    return signum() * Math.scalb(quotient.doubleValue(), -shift);
  }

  @Override
  public int compareTo(Rational other) {
    if (big == null && other.big == null) {
      long high = Math.multiplyHigh(numerator, other.denominator);
      long otherHigh = Math.multiplyHigh(other.numerator, denominator);
      return high != otherHigh
          ? Long.compare(high, otherHigh)
          : Long.compareUnsigned(numerator * other.denominator, other.numerator * denominator);
    }
    return numerator()
        .multiply(other.denominator())
        .compareTo(other.numerator().multiply(denominator()));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Rational that
        && numerator == that.numerator
        && denominator == that.denominator
        && Objects.equals(big, that.big);
  }

  @Override
  public int hashCode() {
    return Objects.hash(numerator, denominator, big);
  }

  /** Returns {@link #toDecimal()} as plain text. */
  @Override
  public String toString() {
    return Decimals.plain(toDecimal());
  }

  private BigDecimal decimalNumerator() {
    return big == null ? BigDecimal.valueOf(numerator) : new BigDecimal(big.numerator);
  }

  private BigDecimal decimalDenominator() {
    return big == null ? BigDecimal.valueOf(denominator) : new BigDecimal(big.denominator);
  }

  private static long gcd(long any, long positive) {
    // One remainder first spares the binary algorithm its many steps for terms of unlike size.
    long size = Math.abs(any);
    if (size == 0 || positive == 1) {
      return positive;
    }
    return size < positive
        ? LongMath.gcd(size, positive % size)
        : LongMath.gcd(size % positive, positive);
  }

  private static int bits(long value) {
    return Long.SIZE - Long.numberOfLeadingZeros(Math.abs(value));
  }

  private static boolean fits(long factor, long other) {
    return bits(factor) + bits(other) <= SMALL_BITS;
  }

  private static ArithmeticException tooLarge() {
    return new ArithmeticException("a number needs more than " + MAX_BITS + " bits");
  }
}
