const sprite = document.getElementById("workbench")?.dataset.icons;

interface ToolProps {
  /** One that templates/composer/workbench.html names. */
  icon: string;
  label: string;
  isOn?: boolean;
  isDisabled?: boolean;
  onClick: () => void;
}

export function Tool({ icon, label, isOn, isDisabled, onClick }: ToolProps) {
  return (
    <button
      type="button"
      class="quiet"
      aria-label={label}
      title={label}
      aria-pressed={isOn}
      disabled={isDisabled}
      onClick={onClick}
    >
      <svg class="icon" aria-hidden="true">
        <use href={`${sprite}#${icon}`} />
      </svg>
    </button>
  );
}
