// Stands in for react-devtools-core, which Ink names but uses only in development.
export default {};
