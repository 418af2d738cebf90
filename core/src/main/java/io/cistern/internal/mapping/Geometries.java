package io.cistern.internal.mapping;

import com.google.common.base.Preconditions;
import io.cistern.CisternException;
import io.cistern.column.Wkt;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Envelope;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.io.ParseException;
import org.locationtech.jts.io.WKTReader;

/** Reads well-known text. */
public final class Geometries {
  private static final int MAX_DEPTH = 32;

  private Geometries() {}

  /** Returns a geometry's bounding box, which meets no other if the geometry is empty. */
  public static Envelope bounds(Wkt shape) {
    try {
      return parse(shape.toString()).getEnvelopeInternal();
    } catch (IllegalArgumentException e) {
      throw new CisternException(
          "Cannot read the geometry " + Values.show(shape) + ": " + e.getMessage(), e);
    }
  }

  static Geometry parse(String text) {
    checkBrackets(text.strip());
    try {
      Geometry geometry = new WKTReader().read(text);
      for (Coordinate point : geometry.getCoordinates()) {
        Preconditions.checkArgument(point.isValid(), "a coordinate is not finite");
      }
      return geometry;
    } catch (ParseException e) {
      throw new IllegalArgumentException("it is not well-known text: " + e.getMessage(), e);
    }
  }

  /** JTS recurses without a limit, and ignores what follows the geometry. */
  private static void checkBrackets(String text) {
    int depth = 0;
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) == '(' && ++depth > MAX_DEPTH) {
        throw new IllegalArgumentException("it is nested more than " + MAX_DEPTH + " deep");
      }
      if (text.charAt(i) == ')' && --depth == 0 && i + 1 < text.length()) {
        throw new IllegalArgumentException("text follows the geometry");
      }
    }
  }
}
