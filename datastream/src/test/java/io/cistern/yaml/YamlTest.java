package io.cistern.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import io.cistern.CisternException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class YamlTest {
  private static void assertRefused(String text, String message) {
    assertThatThrownBy(() -> Yaml.parse("f.yaml", text))
        .isInstanceOf(CisternException.class)
        .hasMessageContaining(message);
  }

  @Test
  void scalarsStayAsTheyWereWritten() {
    YamlNode root = Yaml.parse("f.yaml", "No: 010\n1.50: !!java.io.File 1e3\nnothing: ~\n");
    assertThat(root.require("No").text()).isEqualTo("010");
    assertThat(root.require("1.50").text()).isEqualTo("1e3");
    assertThat(root.require("1.50").place()).hasToString("f.yaml, line 2");
    assertThat(root.find("nothing")).isEmpty();
  }

  @Test
  void followsAliasesAndMerges() {
    YamlNode root = Yaml.parse("f.yaml", "a: &base {x: 1, y: 2}\nb:\n  <<: *base\n  y: 3\n");
    assertThat(Maps.transformValues(root.require("b").entries(), YamlNode::text))
        .isEqualTo(Map.of("x", "1", "y", "3"));
  }

  @Test
  void readsTabsWhereTheyAreOnlySpace() {
    assertThat(Yaml.parse("f.json", "{\n\t\"a\": [\n\t\t1\n\t]\n}\n").require("a").items())
        .hasSize(1);
    YamlNode root = Yaml.parse("f.yaml", "a:\t1\t\n\t\nb:\t\n  c\t: \"2\"\t# note\n  d:\n  -\t3\n");
    assertThat(root.require("a").text()).isEqualTo("1");
    assertThat(root.require("b").require("c").text()).isEqualTo("2");
    assertThat(root.require("b").require("d").items().get(0).text()).isEqualTo("3");
    assertRefused("a:\n\tb: 1\n", "f.yaml, line 2");
  }

  @Test
  void refusesNoBreakSpacesThatWouldChangeTheStructure() {
    for (String line : List.of("\u00a0\u00a0b: 1", "  \u00a0b: 1", "  b:\u00a01", "  -\u00a01")) {
      assertRefused("a:\r\n" + line, "f.yaml, line 2: it has a no-break space");
    }
    assertThat(Yaml.parse("f.yaml", "a: 5\u00a0m").require("a").text()).isEqualTo("5\u00a0m");
  }

  @Test
  void readsUpToTheLimits() {
    assertThat(Yaml.parse("f.yaml", "[".repeat(50) + "x" + "]".repeat(50)).items()).hasSize(1);
    assertThat(Yaml.parse("f.yaml", "[&a [x]" + ", *a".repeat(999) + "]").items()).hasSize(1000);
  }

  @Test
  void refusesFaultsWithTheirLine() {
    assertRefused("a: 1\nb: 2\na: 3\n", "f.yaml, line 3: the key 'a' repeats the one on line 1");
    assertRefused("a:\n    b: 1\n  c: 2\n", "f.yaml, line 3: not valid YAML");
    assertRefused("a: 1\nb: \u0001\n", "line 2: not valid YAML: it holds a control character");
    assertRefused("a: 1\nb: *x\n", "line 2: not valid YAML: found undefined alias x");
    assertRefused("a: &x [*x]\n", "line 1: it is nested more than 50 deep");
    assertRefused("a: 1\n---\nb: 2\n", "line 3: a second document");
    assertRefused("# nothing\n", "it is empty");
  }

  @Test
  void refusesWhatIsBeyondTheLimits() {
    assertRefused("[".repeat(100_000), "nested more than 50 deep");
    assertRefused("{a: ".repeat(100_000), "nested more than 50 deep");
    StringBuilder doubling = new StringBuilder("a0: &a0 [x, x]\n");
    for (int i = 1; i < 40; i++) {
      doubling.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
    }
    assertRefused(doubling.toString(), "more than 500000 values");
    assertRefused("x".repeat(Yaml.MAX_CHARACTERS + 1), "longer than");
  }
}
