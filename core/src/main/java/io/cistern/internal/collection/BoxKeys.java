package io.cistern.internal.collection;

import io.cistern.column.ColumnType;
import io.cistern.column.Wkt;
import io.cistern.container.Column;
import io.cistern.container.Key;
import io.cistern.container.KeyRange;
import io.cistern.internal.mapping.Geometries;
import java.util.ArrayList;
import java.util.List;
import org.locationtech.jts.geom.Envelope;

/**
 * A bounding box as index values: a class of width, then its left edge. A box can only meet an area
 * if its left edge is within its class's width of it, which makes one key range for each class.
 */
final class BoxKeys {
  static final List<Column> COLUMNS =
      List.of(Column.of("width class", ColumnType.BYTE), Column.of("left", ColumnType.DOUBLE));

  /** Boxes of class c are narrower than 4 to the power of c - 16; the last class has no limit. */
  private static final int LAST_CLASS = 32;

  private BoxKeys() {}

  static List<Object> partsOf(Wkt shape) {
    Envelope box = Geometries.bounds(shape);
    int widthClass = 0;
    while (widthClass < LAST_CLASS && box.getWidth() >= widthOf(widthClass)) {
      widthClass++;
    }
    return List.of(widthClass, box.getMinX());
  }

  /** Returns ranges that hold every box that meets the area, and some that do not. */
  static List<KeyRange> candidates(Envelope area) {
    List<KeyRange> ranges = new ArrayList<>();
    for (int c = 0; c <= LAST_CLASS; c++) {
      double left = Math.nextDown(area.getMinX() - widthOf(c));
      ranges.add(KeyRange.between(Key.of(c, left), Key.of(c, Math.nextUp(area.getMaxX()))));
    }
    return ranges;
  }

  private static double widthOf(int widthClass) {
    return widthClass == LAST_CLASS
        ? Double.POSITIVE_INFINITY
        : Math.scalb(1.0, 2 * widthClass - LAST_CLASS);
  }
}
