/** Who is billed and through which meters: the ACCOUNTS and METERS collections, and their links. */
package io.cistern.account;
