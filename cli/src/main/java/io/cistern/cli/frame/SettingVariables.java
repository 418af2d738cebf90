package io.cistern.cli.frame;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Properties in the environment, as {@code CISTERN_SETTING_0=NAME=VALUE} and so on. They stand in
 * for {@code -D}, because every user can list a process's arguments but not its environment.
 */
public final class SettingVariables {
  private static final String PREFIX = "CISTERN_SETTING_";

  private SettingVariables() {}

  static Map<String, String> read(Map<String, String> environment) {
    Map<String, String> properties = new LinkedHashMap<>();
    String setting;
    for (int i = 0; (setting = environment.get(PREFIX + i)) != null; i++) {
      String[] parts = setting.split("=", 2);
      properties.put(parts[0], parts.length > 1 ? parts[1] : "");
    }
    return properties;
  }

  /** Replaces the properties in an environment. */
  public static void write(Map<String, String> properties, Map<String, String> environment) {
    environment.keySet().removeIf(name -> name.startsWith(PREFIX));
    int i = 0;
    for (Map.Entry<String, String> property : properties.entrySet()) {
      environment.put(PREFIX + i++, property.getKey() + "=" + property.getValue());
    }
  }
}
