package io.cistern;

/**
 * Something wrong that a check of the store found.
 *
 * @param subject the container or bill run that it is in
 * @param repaired whether the check has put it right
 */
public record Finding(String subject, String problem, boolean repaired) {}
