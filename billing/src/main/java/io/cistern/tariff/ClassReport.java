package io.cistern.tariff;

import java.util.List;

/**
 * A customer class as it was understood. Only parts that its bill can reach are listed.
 *
 * @param attributes what an account must supply
 * @param faults why some or all of its accounts cannot be priced, each with file and line
 * @param usable whether any account can be priced
 * @param unused charges that the class defines and its bill leaves out
 */
public record ClassReport(
    String name,
    List<Entry> entries,
    List<String> attributes,
    List<String> faults,
    boolean usable,
    List<String> unused) {
  /**
   * One part, or one case or tier of it.
   *
   * @param when the attribute values and the tier that it applies to, or empty
   */
  public record Entry(String part, String when, String value) {}
}
