package io.cistern.billing.office;

import io.cistern.billing.Bill;
import java.util.List;

/**
 * What reverting an import did, with what earlier attempts had done.
 *
 * @param sensors how many it had written to
 * @param taken the readings that are gone, or are as they were before the import
 * @param left those that a later write had replaced or confirmed
 * @param bills the bills and holds whose meters have readings among those taken. They stand until
 *     their periods are billed again
 * @param notes what the user should know or do, in sentences
 */
public record RevertedImport(
    long sensors, long taken, long left, List<Bill> bills, List<String> notes) {}
