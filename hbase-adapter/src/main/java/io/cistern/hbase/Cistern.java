package io.cistern.hbase;

import io.cistern.CisternException;
import io.cistern.Settings;
import io.cistern.container.Store;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;

/** Opens stores. */
public final class Cistern {
  private Cistern() {}

  public static Builder builder() {
    return new Builder();
  }

  /** Says which store to open. */
  public static final class Builder {
    private Builder() {}

    public Builder data(Path folder) {
      return this;
    }

    public Builder conf(Path folder) {
      return this;
    }

    public Builder namespace(String name) {
      return this;
    }

    public Builder set(String name, String value) {
      return this;
    }

    public Builder environment(Map<String, String> variables) {
      return this;
    }

    public Builder notices(Consumer<String> listener) {
      return this;
    }

    public Settings settings() {
      return Settings.NONE;
    }

    @SuppressWarnings("DoNotCallSuggester")
    public Store open() {
      throw new CisternException("Cannot open a store: the HBase adapter is not built yet");
    }
  }
}
