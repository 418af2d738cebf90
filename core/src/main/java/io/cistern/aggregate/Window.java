package io.cistern.aggregate;

import io.cistern.TimeRange;

/** A calendar window that holds readings, with their aggregates. */
public record Window(TimeRange range, Summary summary) {}
