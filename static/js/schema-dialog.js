export async function openDialog() {}
