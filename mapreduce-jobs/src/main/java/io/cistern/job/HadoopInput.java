package io.cistern.job;

import io.cistern.table.FileFault;
import io.cistern.table.Input;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A file to import from HDFS, or from any other file system that Hadoop knows. */
public record HadoopInput(FileSystem files, Path path, long size) implements Input {
  /**
   * Returns the files that a path or pattern names, and all those in its folders, by name. What is
   * hidden inside a folder, by a point or an underscore in front of its name, is left out.
   */
  public static List<Input> list(String pattern, Configuration configuration) throws IOException {
    try {
      Path path = new Path(pattern);
      FileSystem files = path.getFileSystem(configuration);
      FileStatus[] matches = files.globStatus(path);
      if (matches == null || matches.length == 0) {
        throw new FileNotFoundException(pattern);
      }
      List<Input> inputs = new ArrayList<>();
      collect(files, matches, inputs);
      inputs.sort(Comparator.comparing(Input::name));
      return inputs;
    } catch (IllegalArgumentException e) {
      throw new FileFault("its address cannot be used (" + e.getMessage() + ")", e);
    }
  }

  private static void collect(FileSystem files, FileStatus[] found, List<Input> inputs)
      throws IOException {
    for (FileStatus status : found) {
      if (status.isDirectory()) {
        collect(files, files.listStatus(status.getPath(), HadoopInput::isVisible), inputs);
      } else {
        inputs.add(new HadoopInput(files, status.getPath(), status.getLen()));
      }
    }
  }

  static boolean isVisible(Path path) {
    return !path.getName().matches("[._].*");
  }

  @Override
  public String name() {
    return path.toString();
  }

  @Override
  public InputStream open() throws IOException {
    return files.open(path);
  }

  /** Returns whether a name is that of a file on one of Hadoop's file systems. */
  public static boolean isAddress(String name) {
    return name.matches("[a-z][a-z0-9+]+:/.*");
  }
}
