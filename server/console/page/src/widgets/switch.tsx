interface Props<T> {
  label: string;
  choices: [value: T, title: string][];
  value: T;
  onValue: (value: T) => void;
}

// A row of buttons, of which one is pressed.
export function Switch<T extends string>({ label, choices, value, onValue }: Props<T>) {
  return (
    <div class="switch" role="group" aria-label={label}>
      {choices.map(([choice, title]) => (
        <button key={choice} type="button" aria-pressed={choice === value} onClick={() => onValue(choice)}>
          {title}
        </button>
      ))}
    </div>
  );
}
