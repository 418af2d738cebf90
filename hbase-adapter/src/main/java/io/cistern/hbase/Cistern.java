package io.cistern.hbase;

import io.cistern.Settings;
import io.cistern.container.Store;
import io.cistern.hbase.folder.Attachment;
import io.cistern.hbase.folder.DataFolder;
import io.cistern.internal.store.StorageStore;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Opens stores.
 *
 * <pre>{@code
 * try (Store store = Cistern.builder().data(Path.of("town")).open()) {
 *   TimeSeries<SensorReading> readings = store.putTimeSeries("READING_m42", SensorReading.class);
 * }
 * }</pre>
 *
 * <p>A store on a data folder is joined if it is running. Otherwise it is started inside this
 * process, which takes {@code cistern-embedded-hbase} on the class path; closing it then waits for
 * the processes that joined it.
 */
public final class Cistern {
  /** The property that names a store's HBase namespace. */
  public static final String NAMESPACE = "cistern.namespace";

  public static final String DEFAULT_NAMESPACE = "cistern";

  private Cistern() {}

  public static Builder builder() {
    return new Builder();
  }

  /**
   * Says which store to open. The last call of {@link #data}, {@link #conf} or {@link
   * #configuration} counts. With none, it is {@code CISTERN_DATA}, else {@code HBASE_CONF_DIR},
   * else {@code cistern} in the user's data folder. Use a builder from one thread.
   */
  public static final class Builder {
    private final Map<String, String> overrides = new LinkedHashMap<>();
    private Map<String, String> environment = System.getenv();
    private Consumer<String> notices = notice -> {};
    private @Nullable Location location;

    private Builder() {}

    /** Chooses the embedded store in this folder, which is created if it is absent. */
    public Builder data(Path folder) {
      location = new Location.Embedded(new DataFolder(folder));
      return this;
    }

    /** Chooses the cluster whose {@code hbase-site.xml} and other site files are in this folder. */
    public Builder conf(Path folder) {
      location = new Location.ConfFolder(folder);
      return this;
    }

    /** Chooses the cluster that a Hadoop configuration describes. */
    public Builder configuration(Configuration configuration) {
      location = new Location.Configured(configuration);
      return this;
    }

    /** Sets the HBase namespace, {@code cistern} by default. Each namespace is its own store. */
    public Builder namespace(String name) {
      return set(NAMESPACE, name);
    }

    /** Sets a Cistern, HBase or Hadoop property, over any file's value. */
    public Builder set(String name, String value) {
      overrides.put(name, value);
      return this;
    }

    /** Replaces the process's environment variables. */
    public Builder environment(Map<String, String> variables) {
      environment = variables;
      return this;
    }

    /** Sets who is told, in a sentence, when opening or closing has to wait for another process. */
    public Builder notices(Consumer<String> listener) {
      notices = listener;
      return this;
    }

    /** Returns the embedded store's folder, or nothing for a cluster. */
    public Optional<DataFolder> dataFolder() {
      return location() instanceof Location.Embedded embedded
          ? Optional.of(embedded.folder())
          : Optional.empty();
    }

    /** Reads the settings that the store would have, without opening it. */
    public Settings settings() {
      return SiteFiles.settings(properties());
    }

    /** Reads the properties that site files and {@link #set} give, without any defaults. */
    public Configuration properties() {
      return SiteFiles.read(location(), environment, overrides);
    }

    /** Opens the store, and creates its tables if it is new. */
    public Store open() {
      HBaseStorage storage = openStorage();
      try {
        return new StorageStore(storage, storage.settings());
      } catch (RuntimeException e) {
        storage.close();
        throw e;
      }
    }

    /** Opens the tables beneath a store, for tools that work on cells. */
    public HBaseStorage openStorage() {
      Configuration properties = properties();
      TableNames names = new TableNames(properties.getTrimmed(NAMESPACE, DEFAULT_NAMESPACE));
      Optional<DataFolder> folder = dataFolder();
      if (folder.isEmpty()) {
        return new HBaseStorage(Connections.toCluster(properties), names, null);
      }
      Attachment attachment = folder.get().attach(properties, notices);
      try {
        return new HBaseStorage(Connections.toEmbedded(properties, attachment), names, attachment);
      } catch (RuntimeException e) {
        attachment.close();
        throw e;
      }
    }

    private Location location() {
      return location != null ? location : Location.fromEnvironment(environment);
    }
  }
}
