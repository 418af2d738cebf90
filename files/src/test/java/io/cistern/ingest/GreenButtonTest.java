package io.cistern.ingest;

import static io.cistern.ingest.Imported.refusal;
import static io.cistern.ingest.Imported.utc;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GreenButtonTest {
  private static final String PERIOD =
      "<timePeriod><duration>3600</duration><start>1781308800</start></timePeriod>";

  private static String entry(String self, String up, String related, String content) {
    String links =
        Splitter.on(' ')
            .omitEmptyStrings()
            .splitToStream(related)
            .map("<link rel='related' href='%s'/>"::formatted)
            .collect(Collectors.joining());
    return "<entry><link rel='self' href='%s'/><link rel='up' href='%s'/>%s<content>%s</content></entry>"
        .formatted(self, up, links, content);
  }

  /** Returns a usage point with one channel, at addresses that do not show what belongs to what. */
  private static String point(String id, String type, String block) {
    return entry(
            "urn:b" + id, "urn:blocks" + id, "", "<IntervalBlock>" + block + "</IntervalBlock>")
        + entry(
            "urn:r" + id, "urn:readings" + id, "urn:blocks" + id + " urn:t" + id, "<MeterReading/>")
        + entry("urn:t" + id, "urn:types", "", "<ReadingType>" + type + "</ReadingType>")
        + entry("urn:point" + id, "urn:points", "urn:readings" + id, "<UsagePoint/>");
  }

  private static String reading(String parts, Object value) {
    return "<IntervalReading>" + parts + "<value>" + value + "</value></IntervalReading>";
  }

  private static Imported importing(String entries) {
    return Imported.of("<feed>" + entries + "</feed>");
  }

  @Test
  void linksTieEachBlockToItsUsagePointAndUnit() {
    Imported imported =
        importing(
            point("1", "<uom>128</uom>", reading(PERIOD, 5))
                + point("2", "<uom>42</uom>", reading(PERIOD, 7)));
    assertThat(imported.brief())
        .containsExactly(
            "point1 06-13T00:00 {duration=3600, value=5}",
            "point2 06-13T00:00 {duration=3600, value=7}");
    assertThat(List.of(imported.unit("point1", "value"), imported.unit("point2", "value")))
        .containsExactly("gal", "m3");
  }

  @Test
  void blockWhoseUnitNoLinkGivesIsRefused() {
    String entries =
        point("1", "<uom>128</uom>", reading(PERIOD, 5))
            + point("2", "<uom>42</uom>", reading(PERIOD, 7));
    assertThat(
            refusal(
                "<feed>" + entries.replace("<link rel='related' href='urn:t2'/>", "") + "</feed>",
                utc()))
        .contains("no link says", "urn:b2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      <flowDirection>19</flowDirection>                | 00:00 {duration_reverse=3600, value_reverse=5}
      <flowDirection>20</flowDirection>                | 00:00 {duration_total=3600, value_total=5}
      <accumulationBehaviour>4</accumulationBehaviour> | 00:00 {duration=3600, value=5}
      <accumulationBehaviour>1</accumulationBehaviour> | 01:00 {duration=3600, register=5}
      """)
  void onlyConsumptionInAnIntervalIsCalledValue(String type, String row) {
    assertThat(importing(point("1", type, reading(PERIOD, 5))).brief())
        .containsExactly("point1 06-13T" + row);
  }

  @ParameterizedTest
  @CsvSource({
    "'', forecast",
    "17, actual",
    "7, substituted",
    "10 8 17, estimated",
    "10 14, questionable"
  })
  void leastCertainQualityOfAReadingGoesBeforeItsTypes(String codes, String word) {
    String qualities =
        codes.replaceAll("\\d+", "<ReadingQuality><quality>$0</quality></ReadingQuality>");
    assertThat(
            importing(
                    point(
                        "1", "<defaultQuality>12</defaultQuality>", reading(qualities + PERIOD, 5)))
                .rows())
        .singleElement()
        .asString()
        .contains("value_quality='" + word + "'");
  }

  @Test
  void readingsWithoutAPeriodFollowOneAnotherFromTheBlocksStart() {
    String block =
        "<interval><duration>1800</duration><start>1781308800</start></interval>"
            + reading("", 1)
            + reading("", 2);
    assertThat(importing(point("1", "<intervalLength>900</intervalLength>", block)).brief())
        .containsExactly(
            "point1 06-13T00:00 {duration=900, value=1}",
            "point1 06-13T00:15 {duration=900, value=2}");
    assertThat(importing(point("1", "", block)).faults())
        .containsExactly("1: it has no start in seconds");
  }

  @Test
  void startMayHaveAFraction() {
    assertThat(
            importing(point("1", "", reading(PERIOD.replace("1781308800", "1781308800.25"), 12.5)))
                .rows())
        .containsExactly("point1 2026-06-13T00:00:00.250Z {duration=3600.0, value=12.5}");
  }
}
