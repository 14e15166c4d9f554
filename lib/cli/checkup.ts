export const checkup = () => 0;
