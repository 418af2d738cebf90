/** Commands that move readings, accounts and meters in and out of a store. */
package io.cistern.cli.files;
