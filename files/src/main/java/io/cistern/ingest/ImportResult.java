package io.cistern.ingest;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an import did.
 *
 * @param sha256 the checksum of the file as it is stored
 * @param understanding how the file was read, as labels and their values in order
 * @param sensors how many sensors the readings are of; 0 for accounts and meters
 * @param read the rows of data in the file. A wide file's row gives a reading for each column, and
 *     the other counts are of those
 * @param notes what the user should know, in sentences
 * @param firstRows as many of the first rows as the options asked for, by column
 */
public record ImportResult(
    String sha256,
    Map<String, String> understanding,
    long sensors,
    long read,
    long stored,
    long repeated,
    long rejected,
    List<String> notes,
    List<Map<String, @Nullable Object>> firstRows) {}
