/** Faults during import, pack and billing, checked against a record of what was acknowledged. */
package io.cistern.faults;
