package io.cistern.table;

import java.nio.charset.Charset;
import java.util.Optional;

/**
 * What the user says about how a file is written. Whatever is empty is found from the file.
 *
 * @param sheet the name of a workbook's sheet, or of the list that has the rows of wrapped JSON
 */
public record TableOptions(
    Optional<Charset> encoding, Optional<Character> delimiter, Optional<String> sheet) {
  public static final TableOptions DETECT =
      new TableOptions(Optional.empty(), Optional.empty(), Optional.empty());
}
