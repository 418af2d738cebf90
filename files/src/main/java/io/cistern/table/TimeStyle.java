package io.cistern.table;

/** How a column writes its times. Of styles that fit equally well, the earlier is the likelier. */
public enum TimeStyle {
  /** Dates that show their own order: a four-digit year first, or one with a month's name. */
  PLAIN("ISO 8601 or month names"),
  DMY("day first"),
  MDY("month first"),
  YMD("year first"),
  /** Digits only, from 20260301 to 20260301083000. */
  COMPACT("digits, year first"),
  EPOCH("counted from 1970"),
  /** Days since 1900, as spreadsheets hold them. */
  SERIAL("spreadsheet day numbers");

  private final String description;

  TimeStyle(String description) {
    this.description = description;
  }

  public String description() {
    return description;
  }

  /** Returns whether this is an order of day, month and year. Each also reads {@link #PLAIN}. */
  public boolean isOrder() {
    return this == DMY || this == MDY || this == YMD;
  }

  /** Returns whether times are bare numbers, which a count or an id could be mistaken for. */
  public boolean isNumber() {
    return this != PLAIN && !isOrder();
  }
}
