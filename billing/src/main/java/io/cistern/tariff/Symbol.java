package io.cistern.tariff;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A name within one class: a part, an input, or a part that an attribute may override. */
final class Symbol {
  static final String USAGE = "usage_ccf";
  static final String DAYS = "days_in_period";
  static final String CLASS = "cust_class";

  final String name;

  /** Its position among the symbols of its class. */
  final int index;

  /** The case-folded names of the attributes that supply it. One with exactly its name wins. */
  final List<String> attributes;

  /** What the class says it is. Set while the class is compiled, and never after. */
  @Nullable Part part;

  Symbol(String name, int index, List<String> attributes) {
    this.name = name;
    this.index = index;
    this.attributes = attributes;
  }

  /** Returns whether it has a value even without a part or an attribute. */
  boolean isBuiltIn() {
    return name.equals(USAGE) || name.equals(DAYS) || name.equals(CLASS);
  }
}
