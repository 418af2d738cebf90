package io.cistern.internal.storage;

/**
 * A change that applies only while a column's newest value is the expected one.
 *
 * @param expected the value; empty for a column that is absent or empty, which HBase does not tell
 *     apart
 */
public record ConditionalChange(
    String family, String qualifier, byte[] expected, RowChange change) {}
