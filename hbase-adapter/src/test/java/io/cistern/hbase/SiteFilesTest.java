package io.cistern.hbase;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SiteFilesTest {
  @TempDir Path folder;

  @Test
  void anOptionBeatsCisternsFileWhichBeatsHBasesWhichBeatsHadoops() throws IOException {
    site("core-site.xml", "a", "b", "c", "d");
    site("hbase-site.xml", "b", "c", "d");
    site("cistern-site.xml", "c", "d");

    Configuration read =
        SiteFiles.read(new Location.ConfFolder(folder), Map.of(), Map.of("d", "option"));

    assertThat(Stream.of("a", "b", "c", "d").map(read::get))
        .containsExactly("core-site.xml", "hbase-site.xml", "cistern-site.xml", "option");
  }

  @Test
  void aFolderWithoutHBasesFileIsNoCluster() {
    assertThatThrownBy(() -> SiteFiles.read(new Location.ConfFolder(folder), Map.of(), Map.of()))
        .hasMessageEndingWith("it has no hbase-site.xml");
  }

  @Test
  void aDataFolderInTheEnvironmentBeatsACluster() {
    assertThat(Location.fromEnvironment(Map.of("HBASE_CONF_DIR", "conf", "CISTERN_DATA", " ")))
        .isEqualTo(new Location.ConfFolder(Path.of("conf")));
    assertThat(Location.fromEnvironment(Map.of("HBASE_CONF_DIR", "conf", "CISTERN_DATA", "town")))
        .isInstanceOf(Location.Embedded.class);
  }

  private void site(String file, String... names) throws IOException {
    Files.writeString(
        folder.resolve(file),
        Stream.of(names)
            .map(
                name ->
                    "<property><name>%s</name><value>%s</value></property>".formatted(name, file))
            .collect(Collectors.joining("", "<configuration>", "</configuration>")));
  }
}
