package io.cistern.job.bulk;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.cistern.ingest.ImportOptions;
import io.cistern.internal.text.Json;
import io.cistern.job.HadoopInput;
import io.cistern.table.Input;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * A file of a bulk load, and how to read it.
 *
 * @param address where every task can find it: an absolute local path, or a Hadoop address
 */
public record BulkFile(String address, ImportOptions options) {
  private static final String ADDRESS = "address";

  boolean isLocal() {
    return address.startsWith("/");
  }

  Input open(Configuration configuration) throws IOException {
    if (isLocal()) {
      return Input.of(java.nio.file.Path.of(address));
    }
    Path path = new Path(address);
    FileSystem files = path.getFileSystem(configuration);
    return new HadoopInput(files, path, files.getFileStatus(path).getLen());
  }

  /** Returns this as a line for a task, which shares its machine with other tasks. */
  String toLine(int threads) throws IOException {
    ObjectNode tree = Json.MAPPER.readValue(options.toJson(), ObjectNode.class);
    return tree.put("threads", threads).put(ADDRESS, address).toString();
  }

  /** Reads a line. On another machine than the submitter's, the task's own scratch is used. */
  static BulkFile fromLine(String line, boolean elsewhere) throws IOException {
    ObjectNode tree = Json.MAPPER.readValue(line, ObjectNode.class);
    if (elsewhere) {
      tree.put("scratch", System.getProperty("java.io.tmpdir"));
    }
    String address = tree.remove(ADDRESS).asText();
    return new BulkFile(address, ImportOptions.fromJson(tree.toString()));
  }
}
