package io.cistern.datastream;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import io.cistern.TimeRange;
import io.cistern.datastream.source.Source;
import io.cistern.datastream.source.Sources;
import io.cistern.yaml.YamlNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A definition that stands for one datastream for each series of its sources. With {@code for_each:
 * site}, each site that they have gets {@code where: {site: ...}}, and replaces <code>${site}
 * </code>.
 */
final class Template {
  static final String KEY = "for_each";
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^}]*)}");

  private final DefinitionReader reader;
  private final YamlNode node;
  private final List<String> by;
  private final YamlNode body;

  Template(DefinitionReader reader, YamlNode node) {
    this.reader = reader;
    this.node = node;
    this.by = node.require(KEY).items().stream().map(YamlNode::text).distinct().toList();
    this.body =
        new YamlNode.Mapping(
            node.place(), Maps.filterKeys(node.entries(), key -> !key.equals(KEY)));
  }

  /** Asks the servers for their series, and returns the datastreams by id. */
  List<Datastream> expand(Sources sources, Instant now) {
    YamlNode id = node.require("id");
    for (String name : by) {
      if (!id.text().contains("${" + name + "}")) {
        throw id.refusal("the id must have ${" + name + "}, so that each series gets its own");
      }
    }
    SetMultimap<Map<String, String>, TimeRange> spansOfSeries = LinkedHashMultimap.create();
    for (SpanConfig config : reader.datastream(body).spans()) {
      if (config.source() instanceof Source.External source) {
        series(sources, source, config.span())
            .forEach(labels -> spansOfSeries.put(labels, config.span()));
      }
    }
    if (spansOfSeries.isEmpty()) {
      throw node.require(KEY).refusal(KEY + " needs a source with a 'store'");
    }
    return spansOfSeries.keySet().stream()
        .map(labels -> datastream(labels, spansOfSeries.get(labels), now))
        .sorted(Comparator.comparing(Datastream::id))
        .toList();
  }

  private List<Map<String, String>> series(
      Sources sources, Source.External source, TimeRange span) {
    List<Map<String, String>> all = sources.open(source).series(by, span);
    if (all.isEmpty()) {
      throw node.refusal(source + " has no point in its span, so check its spelling");
    }
    for (Map<String, String> labels : all) {
      for (String name : by) {
        String value = labels.get(name);
        if (value == null || !value.equals(value.strip())) {
          throw node.refusal(
              "%s has points whose %s is %s, which 'where' cannot pick"
                  .formatted(source, name, value == null ? "NULL" : "'" + value + "'"));
        }
      }
    }
    return all;
  }

  /** Leaves out a span that has ended without a point of the series: it has nothing to move. */
  private Datastream datastream(
      Map<String, String> labels, Set<TimeRange> spansWithPoints, Instant now) {
    Datastream stream = reader.datastream(filledIn(body, labels));
    List<SpanConfig> configs = new ArrayList<>();
    for (SpanConfig config : stream.spans()) {
      if (!(config.source() instanceof Source.External source)) {
        configs.add(config);
      } else if (spansWithPoints.contains(config.span()) || config.span().to().isAfter(now)) {
        configs.add(config.withSource(source.narrowed(labels)));
      }
    }
    return stream.withConfigs(configs);
  }

  private YamlNode filledIn(YamlNode part, Map<String, String> labels) {
    if (part instanceof YamlNode.Sequence list) {
      return new YamlNode.Sequence(
          part.place(), Lists.transform(list.values(), item -> filledIn(item, labels)));
    }
    if (part instanceof YamlNode.Mapping mapping) {
      return new YamlNode.Mapping(
          part.place(),
          ImmutableMap.copyOf(
              Maps.transformValues(mapping.values(), value -> filledIn(value, labels))));
    }
    String text =
        PLACEHOLDER
            .matcher(part.text())
            .replaceAll(
                found -> {
                  String value = labels.get(found.group(1));
                  if (value == null) {
                    throw part.refusal(found.group() + " is not in " + KEY + ", which has " + by);
                  }
                  return Matcher.quoteReplacement(value);
                });
    return new YamlNode.Scalar(part.place(), text);
  }
}
