package io.cistern.segment;

/**
 * The ways to store a sequence of whole numbers. All but the first three rewrite it as simpler
 * sequences, which are stored the same way in turn. The order is stored: only ever append.
 */
enum LongScheme {
  /** One value throughout. */
  CONSTANT,
  /** Rice codes of the distance above a base. */
  ABOVE,
  /** Rice codes of the zigzagged distance from a base. */
  AROUND,
  /** The first value, then the steps between values. */
  STEPS,
  /** A common value, then where the others are, then what they are. */
  SPARSE,
  /** A base and a factor, then the multiples. */
  MULTIPLES,
  /** The distinct values, then an index for each value. */
  DICTIONARY;

  /** The deepest that schemes nest. */
  static final int MAX_DEPTH = 6;
}
