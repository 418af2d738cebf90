package io.cistern.cli.frame;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SettingVariablesTest {
  @Test
  void propertiesReplaceEarlierOnesAndComeBackWhole() {
    Map<String, String> environment =
        new HashMap<>(Map.of("HOME", "/home", "CISTERN_SETTING_2", "old=1"));
    Map<String, String> properties = Map.of("cistern.store.old.password", "a=b c", "empty", "");

    SettingVariables.write(properties, environment);

    assertThat(SettingVariables.read(environment)).isEqualTo(properties);
    assertThat(environment).containsEntry("HOME", "/home");
  }
}
