package io.cistern.usage;

import java.math.BigDecimal;

/**
 * A place in a meter's {@link Steps}: so many nanoseconds into one of them.
 *
 * @param step may be the count of steps, for the place after the last
 */
record Cut(int step, long into) implements Comparable<Cut> {
  static Cut before(int step) {
    return new Cut(step, 0);
  }

  /** Returns the place of a time, inside a step only if that is {@link Steps#isSpread}. */
  static Cut at(Steps steps, long time) {
    int next = steps.countBefore(time);
    for (int step = Math.max(0, next - 1); step <= next && step < steps.size(); step++) {
      if (steps.isSpread(step) && steps.start(step) < time && time < steps.end(step)) {
        return new Cut(step, time - steps.start(step));
      }
    }
    return before(next);
  }

  boolean dividesStep() {
    return into > 0;
  }

  /** Returns the first step that lies wholly after it. */
  int nextStep() {
    return dividesStep() ? step + 1 : step;
  }

  /** Returns the litres of its step that lie before it, on a straight line, to the millilitre. */
  BigDecimal litersInto(Steps steps) {
    return dividesStep()
        ? Water.share(steps.sum(step, step + 1), into, steps.end(step) - steps.start(step))
        : BigDecimal.ZERO;
  }

  /** Returns the litres from here to another place; negative if that is earlier. */
  BigDecimal litersTo(Cut other, Steps steps) {
    if (other.step < step) {
      return other.litersTo(this, steps).negate();
    }
    BigDecimal whole = step == other.step ? BigDecimal.ZERO : steps.sum(step, other.step);
    return dividesStep() || other.dividesStep()
        ? whole.add(other.litersInto(steps)).subtract(litersInto(steps))
        : whole;
  }

  @Override
  public int compareTo(Cut other) {
    return step != other.step ? Integer.compare(step, other.step) : Long.compare(into, other.into);
  }
}
