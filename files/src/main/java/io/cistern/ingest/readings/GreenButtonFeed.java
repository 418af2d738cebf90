package io.cistern.ingest.readings;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import javax.xml.stream.XMLStreamReader;

/**
 * The entries of a Green Button (ESPI) feed. Links tie each block of intervals to its meter
 * reading, and that to its usage point and its unit; entries may come in any order.
 */
final class GreenButtonFeed implements XmlWalk.Visitor {
  /** The symbols of ESPI's unit codes that meters use. */
  private static final Map<String, String> UNITS =
      Map.of(
          "38", "W", "42", "m3", "61", "VA", "63", "var", "71", "VAh", "72", "Wh", "73", "varh",
          "119", "ft3", "128", "gal", "169", "therm");

  /** What a block of intervals measures. */
  record Channel(String usagePoint, String meterReading, ReadingType type) {}

  /**
   * What a channel's values are.
   *
   * @param reverse whether they flowed back into the network, and so are not consumption
   * @param quality ESPI's code for the readings that have none of their own, or empty
   */
  record ReadingType(String unit, boolean reverse, String quality) {}

  private static final String REVERSE_FLOW = "19";

  private final Map<String, ReadingType> types = new LinkedHashMap<>();
  private final Map<String, List<String>> related = new HashMap<>();
  private final NavigableMap<Long, String> blockOwners = new TreeMap<>();
  private final List<String> links = new ArrayList<>();
  private final Set<String> kinds = new HashSet<>();
  private String self = "";
  private String up = "";
  private String code = "";
  private String power = "0";
  private String direction = "";
  private String quality = "";
  private long entries;

  @Override
  public void start(String name, XMLStreamReader element) {
    switch (name) {
      case "entry" -> {
        entries++;
        links.clear();
        kinds.clear();
        self = "";
        up = "";
        code = "";
        power = "0";
        direction = "";
        quality = "";
      }
      case "link" -> {
        String href = Objects.requireNonNullElse(element.getAttributeValue(null, "href"), "");
        switch (String.valueOf(element.getAttributeValue(null, "rel"))) {
          case "self" -> self = href;
          case "up" -> up = href;
          default -> links.add(href);
        }
      }
      case "ReadingType", "MeterReading", "IntervalBlock" -> kinds.add(name);
      default -> {}
    }
  }

  @Override
  public void end(String name, CharSequence text) {
    switch (name) {
      case "uom" -> code = text.toString().strip();
      case "powerOfTenMultiplier" -> power = text.toString().strip();
      case "flowDirection" -> direction = text.toString().strip();
      case "defaultQuality" -> quality = text.toString().strip();
      case "entry" -> endEntry();
      default -> {}
    }
  }

  private void endEntry() {
    if (kinds.contains("ReadingType")) {
      types.put(self, new ReadingType(unit(), direction.equals(REVERSE_FLOW), quality));
    }
    if (kinds.contains("MeterReading")) {
      related.put(self, List.copyOf(links));
    }
    if (kinds.contains("IntervalBlock")) {
      String link = self.contains("/MeterReading/") || up.isEmpty() ? self : up;
      String owner = link.replaceFirst("/IntervalBlock.*", "");
      if (blockOwners.isEmpty() || !blockOwners.lastEntry().getValue().equals(owner)) {
        blockOwners.put(entries, owner);
      }
    }
  }

  /** Values stay as the file has them, so the power of ten is part of their unit. */
  private String unit() {
    String symbol =
        code.equals("134")
            ? "L"
            : UNITS.getOrDefault(code, code.isEmpty() ? "" : "ESPI unit " + code);
    if (power.equals("3") && (symbol.equals("gal") || symbol.equals("Wh"))) {
      return "k" + symbol;
    }
    return power.equals("0") || power.isEmpty() ? symbol : ("10^" + power + " " + symbol).strip();
  }

  /** Returns the channel of the blocks from each entry on, by the entry's number from 1. */
  NavigableMap<Long, Channel> channels() {
    NavigableMap<Long, Channel> channels = new TreeMap<>();
    blockOwners.forEach((entry, owner) -> channels.put(entry, channel(owner)));
    return channels;
  }

  private Channel channel(String owner) {
    ReadingType type =
        related.getOrDefault(owner, List.of()).stream()
            .filter(types::containsKey)
            .findFirst()
            .map(types::get)
            .orElse(
                types.size() == 1
                    ? types.values().iterator().next()
                    : new ReadingType("", false, ""));
    return new Channel(idAfter("UsagePoint", owner), idAfter("MeterReading", owner), type);
  }

  private static String idAfter(String resource, String link) {
    List<String> parts = Splitter.on('/').splitToList(link);
    int at = parts.indexOf(resource);
    return at >= 0 && at + 1 < parts.size() ? parts.get(at + 1) : "";
  }
}
