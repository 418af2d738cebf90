package io.cistern.ingest.readings;

import com.google.common.base.Splitter;
import io.cistern.table.FileFault;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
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

  /** The kinds of accumulation whose values are a register's: bulk, cumulative and summation. */
  private static final Set<String> REGISTERS = Set.of("1", "2", "3", "9");

  /**
   * The directions that are not what a customer took: back into the network, and both ways added.
   */
  private static final Map<String, String> DIRECTIONS = Map.of("19", "_reverse", "20", "_total");

  /** What a block of intervals measures. */
  record Channel(String usagePoint, String meterReading, ReadingType type) {}

  /**
   * What a channel's values are.
   *
   * @param direction what ends the names of its columns; empty for consumption
   * @param quality ESPI's code for the readings that have none of their own, or empty
   * @param seconds the length of an interval that states none, or empty
   */
  record ReadingType(
      String unit, boolean register, String direction, String quality, String seconds) {}

  /** An entry's own address, that of the collection that it is in, and those that it refers to. */
  private record Links(String self, String up, List<String> related) {
    /** Returns the addresses by which the entry above may refer to this one. */
    Stream<String> names() {
      return Stream.of(up, self, self.substring(0, Math.max(0, self.lastIndexOf('/'))))
          .filter(name -> !name.isEmpty());
    }
  }

  private final Map<String, ReadingType> types = new LinkedHashMap<>();
  private final Map<String, Links> meterReadings = new HashMap<>();
  private final Map<String, Links> usagePoints = new HashMap<>();
  private final NavigableMap<Long, Links> blocks = new TreeMap<>();
  private final List<String> related = new ArrayList<>();
  private final Set<String> kinds = new HashSet<>();
  private final Map<String, String> fields = new HashMap<>();
  private long entries;

  @Override
  public void start(String name, XMLStreamReader element) {
    switch (name) {
      case "entry" -> {
        entries++;
        related.clear();
        kinds.clear();
        fields.clear();
      }
      case "link" -> {
        String href =
            Objects.requireNonNullElse(element.getAttributeValue(null, "href"), "")
                .strip()
                .replaceFirst("/$", "");
        String rel = String.valueOf(element.getAttributeValue(null, "rel"));
        if (rel.equals("self") || rel.equals("up")) {
          fields.put(rel, href);
        } else {
          related.add(href);
        }
      }
      case "ReadingType", "MeterReading", "UsagePoint", "IntervalBlock" -> kinds.add(name);
      default -> {}
    }
  }

  @Override
  public void end(String name, CharSequence text) {
    switch (name) {
      case "uom",
          "powerOfTenMultiplier",
          "flowDirection",
          "defaultQuality",
          "accumulationBehaviour",
          "intervalLength" ->
          fields.put(name, text.toString().strip());
      case "entry" -> endEntry();
      default -> {}
    }
  }

  private String field(String name) {
    return fields.getOrDefault(name, "");
  }

  private void endEntry() {
    Links links = new Links(field("self"), field("up"), List.copyOf(related));
    if (kinds.contains("ReadingType")) {
      types.put(
          links.self(),
          new ReadingType(
              unit(field("uom"), field("powerOfTenMultiplier")),
              REGISTERS.contains(field("accumulationBehaviour")),
              DIRECTIONS.getOrDefault(field("flowDirection"), ""),
              field("defaultQuality"),
              field("intervalLength")));
    }
    if (kinds.contains("UsagePoint")) {
      links.related().forEach(address -> usagePoints.put(address, links));
    }
    if (kinds.contains("MeterReading")) {
      links.related().forEach(address -> meterReadings.put(address, links));
      meterReadings.put(links.self(), links);
    }
    // Blocks of one collection come in long runs, and the first stands for the others.
    if (kinds.contains("IntervalBlock")
        && (blocks.isEmpty()
            || links.up().isEmpty()
            || !blocks.lastEntry().getValue().up().equals(links.up())
            || !addressedOwner(blocks.lastEntry().getValue()).equals(addressedOwner(links)))) {
      blocks.put(entries, links);
    }
  }

  /** Values stay as the file has them, so the power of ten is part of their unit. */
  private static String unit(String code, String power) {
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
  NavigableMap<Long, Channel> channels() throws FileFault {
    NavigableMap<Long, Channel> channels = new TreeMap<>();
    for (Map.Entry<Long, Links> block : blocks.entrySet()) {
      channels.put(block.getKey(), channel(block.getValue()));
    }
    return channels;
  }

  /** Follows the links. Only where a feed leaves them out does the text of an address count. */
  private Channel channel(Links block) throws FileFault {
    String addressed = addressedOwner(block);
    Links reading =
        above(block, meterReadings)
            .orElse(meterReadings.getOrDefault(addressed, new Links(addressed, "", List.of())));
    Optional<ReadingType> type =
        reading.related().stream().filter(types::containsKey).findFirst().map(types::get);
    if (type.isEmpty() && Set.copyOf(types.values()).size() > 1) {
      throw new FileFault(
          "no link says which of its reading types, and so which unit, the block "
              + FileFault.quote(block.self())
              + " has");
    }
    String point =
        above(reading, usagePoints)
            .map(found -> idOf("UsagePoint", found.self()))
            .orElse(idAfter("UsagePoint", reading.self()));
    return new Channel(
        point,
        idOf("MeterReading", reading.self()),
        type.or(() -> types.values().stream().findFirst())
            .orElse(new ReadingType("", false, "", "", "")));
  }

  private static Optional<Links> above(Links entry, Map<String, Links> byRelated) {
    return entry.names().filter(byRelated::containsKey).findFirst().map(byRelated::get);
  }

  private static String addressedOwner(Links block) {
    String address =
        block.self().contains("/MeterReading/") || block.up().isEmpty() ? block.self() : block.up();
    return address.replaceFirst("/?IntervalBlock.*", "");
  }

  /** Returns the id in an address, which is its last part if it does not name the resource. */
  private static String idOf(String resource, String address) {
    String id = idAfter(resource, address);
    return id.isEmpty() ? address.replaceFirst(".*[/:=]", "") : id;
  }

  private static String idAfter(String resource, String address) {
    List<String> parts = Splitter.on('/').splitToList(address);
    int at = parts.indexOf(resource);
    return at >= 0 && at + 1 < parts.size() ? parts.get(at + 1) : "";
  }
}
