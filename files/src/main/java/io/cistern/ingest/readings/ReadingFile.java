package io.cistern.ingest.readings;

import io.cistern.ingest.ImportOptions;
import io.cistern.ingest.stage.Stage;
import io.cistern.table.FileContent;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A file of readings whose format and columns have been worked out. */
public interface ReadingFile {
  /** The name of the time's column where the file gives it none. */
  String DEFAULT_TIME = "timestamp";

  /** Tells one format from the first lines of a file. */
  interface Recogniser {
    Optional<ReadingFile> recognise(FileContent content, String head, ImportOptions options)
        throws IOException;
  }

  String format();

  /** Returns how the file is read, as labels and their values in order. */
  Map<String, String> understanding();

  /** Returns what the user should know, once the file has been parsed. */
  List<String> notes();

  default String timeName() {
    return DEFAULT_TIME;
  }

  /** Parses the whole file. */
  void parse(Stage stage) throws IOException;
}
