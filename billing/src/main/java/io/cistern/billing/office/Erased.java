package io.cistern.billing.office;

import java.util.List;

/**
 * What erasing a person did.
 *
 * @param entry its number in the ledger
 * @param versions how many the account has had
 * @param bills the stored bills, holds and drafts, committed or not
 * @param erased the attributes that are gone, besides the name, the address and the e-mail
 * @param kept the attributes that a price may depend on
 * @param elsewhere what may still hold the details, in sentences
 */
public record Erased(
    long entry,
    int versions,
    int bills,
    List<String> erased,
    List<String> kept,
    List<String> elsewhere) {}
